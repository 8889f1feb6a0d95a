import os

import scrapy
from scrapy.exceptions import CloseSpider, DropItem

FAULT = os.environ.get("FAULT")


def number(url):
    return int(url.rsplit("/", 1)[1])


class Pipeline:
    def process_item(self, item, spider=None):
        if FAULT == "pipeline" and number(item["url"]) % 3 == 0:
            raise OSError("the database has gone away")
        if FAULT == "drop" and number(item["url"]) % 4:
            raise DropItem("no price")
        return item


class Drill(scrapy.Spider):
    name = "drill"
    custom_settings = {
        "ITEM_PIPELINES": {Pipeline: 1},
        "LOG_LEVEL": "INFO",
        "TELNETCONSOLE_ENABLED": False,
        "CONCURRENT_REQUESTS": 4,
        "CLOSESPIDER_PAGECOUNT": 45 if FAULT == "limit" else 0,
    }

    async def start(self):
        yield scrapy.Request(self.url)
        if FAULT == "start":
            raise KeyError("region")

    def parse(self, response):
        yield from response.follow_all(css="a.next")
        yield from response.follow_all(css="a[href*='/item/']", callback=self.parse_item)

    def parse_item(self, response):
        if FAULT == "callback" and number(response.url) % 3 == 0:
            raise AttributeError("'NoneType' object has no attribute 'strip'")
        if FAULT == "banned" and number(response.url) == 3:
            raise CloseSpider("banned")
        yield {
            "url": response.url,
            "title": response.css("h1::text").get(),
            "price": response.css(".price::text").get(),
            "text": " ".join(response.css(".body p::text").getall()),
        }
