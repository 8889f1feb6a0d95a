from scrapy import Request
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule


class Stories(CrawlSpider):
    name = "stories"
    rules = [Rule(LinkExtractor(allow="/page/"), callback="story", follow=True)]
    custom_settings = {
        "ROBOTSTXT_OBEY": True,
        "TELNETCONSOLE_ENABLED": False,
        "DOWNLOAD_DELAY": 0,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 8,
    }

    def start_requests(self):
        # Unlike a start URL, a request is filtered, so the first page gives one item.
        yield Request(self.url)

    async def start(self):
        for request in self.start_requests():
            yield request

    def parse_start_url(self, response):
        return self.story(response)

    def story(self, response):
        yield {
            "url": response.url,
            "title": response.css("h1.title::text").get(),
            "price": float(response.css("span.price::text").get()),
            "tags": response.css("li.tag::text").getall(),
        }
