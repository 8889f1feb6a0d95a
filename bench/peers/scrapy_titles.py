from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class Titles(CrawlSpider):
    name = "titles"
    # Saved pages link to the sites that they came from.
    allowed_domains = ["127.0.0.1"]
    rules = [Rule(LinkExtractor(allow=r"/saved/\d+$"), callback="story", follow=True)]
    custom_settings = {
        "ROBOTSTXT_OBEY": True,
        "TELNETCONSOLE_ENABLED": False,
        "DOWNLOAD_DELAY": 0,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
    }

    def __init__(self, url):
        super().__init__(start_urls=[url])

    def story(self, response):
        yield {"url": response.url, "title": response.css("title::text").get()}
