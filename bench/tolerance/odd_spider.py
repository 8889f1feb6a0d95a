import scrapy


class OddSpider(scrapy.Spider):
    name = "odd"
    custom_settings = {"HTTPPROXY_ENABLED": False, "TELNETCONSOLE_ENABLED": False, "DOWNLOAD_TIMEOUT": 10}

    def start_requests(self):
        for url in self.urls.split():
            yield scrapy.Request(url, cb_kwargs={"url": url}, dont_filter=True)

    async def start(self):
        for request in self.start_requests():
            yield request

    def parse(self, response, url):
        yield {"url": url, "body": response.body.decode("latin1")}
