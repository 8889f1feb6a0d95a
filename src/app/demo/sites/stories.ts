export interface Story {
  readonly section: 'Science' | 'Town' | 'Food';
  readonly title: string;
  readonly paragraphs: readonly string[];
}

/** The news site's articles. The town is made up. */
export const STORIES: readonly Story[] = [
  {
    section: 'Science',
    title: 'Why the harbour glows on warm nights',
    paragraphs: [
      'Swimmers off the east pier have been trailing blue sparks all week. The light comes from single-celled plankton, which flash when the water around them is stirred by an oar, a fish or a hand.',
      'The cells gather after a run of calm, warm days, and each flash lasts only a fraction of a second. The likeliest purpose is defence: a sudden light startles the small animals that graze on them, and gives those grazers away to something larger.',
      'The display is best on a moonless night, away from the lamps of the quay. Allow ten minutes for your eyes to adjust, then drop a pebble in.',
    ],
  },
  {
    section: 'Science',
    title: 'The swifts are back, ten months after they last landed',
    paragraphs: [
      'The first screaming parties of the year were over the market square on Tuesday. Some of those birds will not have touched anything solid since they left the same roofs last summer.',
      'Swifts feed, drink and probably sleep in flight, and come down only to nest. They return to the same gap under the same eaves each year, which is why one tidy roof repair can end a colony that has lasted for decades.',
      'Forty nest boxes went up on the old corn exchange over the winter. Eleven are already taken, although three of the tenants are sparrows.',
    ],
  },
  {
    section: 'Science',
    title: 'A century of rainfall turns up in a school attic',
    paragraphs: [
      'Roofers at the primary school have found thirty-one ledgers in a tea chest. They hold the reading of the playground rain gauge for nearly every morning of a hundred years, holidays included.',
      'Long records from one spot are rare, and they matter because they show how unusual a wet winter really is. The gauge never moved and the method never changed, so the first page can be compared directly with the last.',
      'Pupils are now typing in the figures, each page twice so that slips show up. The wettest day so far is marked only with the words "sports day postponed".',
    ],
  },
  {
    section: 'Town',
    title: 'The night ferry returns for the summer',
    paragraphs: [
      'A late crossing will run again on Fridays and Saturdays, leaving the town quay at half past eleven. It was dropped six years ago, since when an evening out across the estuary has meant a drive of forty minutes.',
      'The new boat is electric, and charges during its eight minutes at each slipway. It carries sixty passengers and twenty bicycles, and is quiet enough that the crew have had to start announcing its arrival.',
      'Fares are the same as by day. The service will carry on into the autumn if each sailing draws more than fifteen people.',
    ],
  },
  {
    section: 'Town',
    title: 'The library now lends drills, ladders and a telescope',
    paragraphs: [
      'A library card will now get you any of two hundred things that most homes need about once a year. The collection fills the former map room, and nearly all of it was given by people clearing their sheds.',
      'Loans last a week and cost nothing. Volunteers check each tool as it comes back, and on Saturday mornings they will show you how to use it, or talk you out of the job altogether.',
      'The carpet cleaner had been expected to top the list. It is in second place, behind a cake tin in the shape of a dinosaur.',
    ],
  },
  {
    section: 'Town',
    title: 'The station clock is right again after nine years',
    paragraphs: [
      'The clock over the booking hall started at noon on Sunday, to applause from a small crowd and one waiting train. It had shown twenty past four since a winter storm drove salt water into its works.',
      'Every wheel was taken out and cleaned, and two had to be cut afresh from brass. The pendulum is still adjusted in the original way, by adding old pennies to a tray near its top or taking them off.',
      'It now gains about two seconds a week. Travellers who had learned to ignore it are advised to stop doing so.',
    ],
  },
  {
    section: 'Food',
    title: 'What a night in the fridge does for bread',
    paragraphs: [
      'The cheapest way to improve a loaf is to wait. Yeast slows sharply in the cold while the enzymes in the flour carry on, so a dough left overnight gains sugars and flavour without rising out of its bowl.',
      'Cold dough is also firmer, which makes it easier to turn out and to score. The extra sugars brown in the oven, and the crust comes out darker and covered in tiny blisters.',
      'Shape the loaf in the evening, cover it well, and bake it straight from the fridge. Anything from ten hours to a day will do.',
    ],
  },
  {
    section: 'Food',
    title: 'An orchard of apples that nobody can name',
    paragraphs: [
      'Clearing the brambles behind the old mill has uncovered twenty-six apple trees, planted in rows and long forgotten. Nineteen have been matched to known varieties. The other seven match nothing in the catalogues.',
      'That is less strange than it sounds. Apples do not come true from seed, so every pip is a new variety, and a good one was often grafted around a single parish without ever being written down.',
      'Cuttings have been taken from all seven. There will be a tasting in October, with a box for suggested names and a warning about tree number four.',
    ],
  },
  {
    section: 'Food',
    title: 'Five minutes of salt will rescue a dull tomato',
    paragraphs: [
      'The first tomatoes of the year look better than they taste. Slice them, salt them lightly and leave them on a plate while you lay the table, and most of the difference disappears.',
      'Salt draws out juice, which carries the aroma, and it mutes bitterness so that the fruit seems sweeter. Warmth helps too, so a tomato that has been in the fridge deserves an hour on the windowsill first.',
      'Do not pour away what collects on the plate. With a spoonful of oil it is already a dressing, and bread will deal with the rest.',
    ],
  },
];
