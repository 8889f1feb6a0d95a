<?php
// Under `php -S`, this serves WordPress. On the command line it changes the site, and prints its posts as JSON:
//   wordpress.php seed | layout THEME PERMALINKS FRONT | publish | unpublish

define('ABSPATH', rtrim(getenv('WP_ROOT'), '/') . '/');
define('DB_NAME', 'wordpress');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:' . getenv('WP_SOCKET'));
define('DB_CHARSET', 'utf8mb4');
define('WP_HOME', 'http://' . getenv('WP_HOST'));
define('WP_SITEURL', WP_HOME);
define('WP_DEFAULT_THEME', 'twentytwentyone');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
error_reporting(E_ERROR);

require ABSPATH . 'wp-includes/plugin.php';
add_filter('pre_http_request', fn() => new WP_Error('blocked', 'This site calls nothing.'));
add_filter('pre_wp_mail', fn() => false);
add_filter('got_url_rewrite', fn() => true);

if (PHP_SAPI === 'cli-server') {
    file_put_contents(getenv('WP_LOG'), $_SERVER['REQUEST_URI'] . "\n", FILE_APPEND);
    $_SERVER['SCRIPT_NAME'] = $_SERVER['PHP_SELF'] = '/index.php';
    unset($_SERVER['PATH_INFO']);
    define('WP_USE_THEMES', true);
    require ABSPATH . 'wp-settings.php';
    wp();
    require ABSPATH . 'wp-includes/template-loader.php';
    return;
}

$step = $argv[1];
$_SERVER['HTTP_HOST'] = getenv('WP_HOST');
if ($step === 'seed') define('WP_INSTALLING', true);
require ABSPATH . 'wp-settings.php';

const WORDS = ['harbour', 'council', 'river', 'budget', 'school', 'bridge', 'market', 'winter', 'ferry', 'garden',
    'library', 'railway', 'festival', 'clinic', 'orchard', 'museum', 'tunnel', 'island', 'theatre', 'meadow'];
// Slugs that look like sections, years or static pages.
const ODD_TITLES = ['Brexit', 'Moving on', '1984', 'Sport', 'About time', 'Search and rescue', 'Page turner'];

function prose(int $seed, int $paragraphs): string {
    mt_srand($seed);
    $word = fn() => WORDS[mt_rand(0, count(WORDS) - 1)];
    $sentence = fn() => "The {$word()} near the {$word()} was discussed on day " . mt_rand(2, 900) . ", and the {$word()} will follow.";
    $paragraph = fn() => "<p>{$sentence()} {$sentence()} {$sentence()}</p>";
    return implode("\n", array_map($paragraph, range(1, $paragraphs)));
}

function add_post(int $number, int $time): void {
    $title = ODD_TITLES[$number - 10] ?? ucfirst(WORDS[$number % 20]) . ' plan ' . $number . ' goes to the ' . WORDS[$number * 7 % 19];
    $id = wp_insert_post([
        'post_title' => $title,
        'post_content' => prose($number, $number % 25 ? 3 + $number % 4 : 1),
        'post_status' => 'publish',
        'post_date' => gmdate('Y-m-d H:i:s', $time),
        'post_author' => get_user_by('login', 'writer' . $number % 3)->ID,
        'post_category' => [get_cat_ID($number === 50 ? 'Lonely' : ['World', 'Science', 'Culture'][$number % 3])],
    ]);
    wp_set_post_tags($id, [WORDS[$number % 8], ...($number === 60 ? ['once'] : [])]);
    if ($number % 4) return;
    wp_insert_comment(['comment_post_ID' => $id, 'comment_author' => 'A reader', 'comment_approved' => 1,
        'comment_content' => 'READER-COMMENT ' . strip_tags(prose(1000 + $number, 2))]);
}

function add_page(string $title, int $paragraphs): int {
    return wp_insert_post(['post_type' => 'page', 'post_title' => $title, 'post_status' => 'publish', 'post_author' => 1,
        'post_content' => $paragraphs ? prose(crc32($title), $paragraphs) : '']);
}

if ($step === 'seed') {
    require ABSPATH . 'wp-admin/includes/upgrade.php';
    wp_install('The Example Post', 'admin', 'admin@news.example', true, '', wp_generate_password());
    foreach (get_posts(['post_type' => ['post', 'page'], 'post_status' => 'any']) as $post) wp_delete_post($post->ID, true);
    foreach (['First Writer', 'Second Writer', 'Third Writer'] as $index => $name) {
        wp_insert_user(['user_login' => "writer$index", 'user_pass' => wp_generate_password(), 'display_name' => $name, 'role' => 'author']);
    }
    foreach (['World', 'Science', 'Culture', 'Lonely'] as $name) wp_insert_term($name, 'category');
    foreach (range(1, 100) as $number) add_post($number, time() - (101 - $number) * 3 * DAY_IN_SECONDS + 2 * DAY_IN_SECONDS);
    update_option('bench_pages', [add_page('Welcome', 3), add_page('Latest news', 0)]);
    foreach (['About', 'Contact', 'Our history and what we stand for', 'Privacy policy'] as $title) add_page($title, 5);
} elseif ($step === 'layout') {
    [, , $theme, $permalinks, $front] = $argv;
    switch_theme($theme);
    [$welcome, $news] = $front === 'static' ? get_option('bench_pages') : [0, 0];
    update_option('show_on_front', $welcome ? 'page' : 'posts');
    update_option('page_on_front', $welcome);
    update_option('page_for_posts', $news);
    $wp_rewrite->set_permalink_structure($permalinks);
    // The next request makes them anew, with the rules for archives and sitemaps.
    delete_option('rewrite_rules');
} elseif ($step === 'publish') {
    [$recent] = get_posts(['numberposts' => 1]);
    wp_update_post(['ID' => $recent->ID, 'post_content' => $recent->post_content . '<p>CORRECTION: the figure was wrong, and has been put right.</p>']);
    foreach (range(101, 105) as $number) add_post($number, time() - (106 - $number) * 60);
} elseif ($step === 'unpublish') {
    foreach (get_posts(['numberposts' => 5]) as $post) wp_delete_post($post->ID, true);
    [$recent] = get_posts(['numberposts' => 1]);
    wp_update_post(['ID' => $recent->ID, 'post_content' => preg_replace('/<p>CORRECTION.*/', '', $recent->post_content)]);
}

echo json_encode(array_map(fn($post) => [
    'url' => get_permalink($post),
    'title' => $post->post_title,
    'author' => get_userdata($post->post_author)->display_name,
    'date' => substr($post->post_date, 0, 10),
], get_posts(['numberposts' => -1])));
