import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests
from PIL import Image

from tests.accounts.login.test_login import PASSWORD
from tests.accounts.profile.test_profile import encode_image


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_photos_do_not_raise_the_workers_memory(start_server):
    server, browser = start_server(), requests.Session()
    browser.trust_env = False

    def post(path, files=None, **form):
        form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
        return browser.post(server.url + path, form, files=files, timeout=120).text

    def upload(photo):
        return post("/accounts/profile/", {"photo": photo}, username="north", avatar="fox")

    def peak_megabytes():
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    browser.get(f"{server.url}/accounts/signup/")
    post("/accounts/signup/", username="north", password1=PASSWORD, password2=PASSWORD)
    before = peak_megabytes()
    thin = encode_image(Image.new("1", (1, 29_000_000)), "PNG")
    with ThreadPoolExecutor() as threads:
        for page in threads.map(upload, [thin] * 4):
            assert re.search("20000 pixels wide or high|Only 2 photos", page)
    large = encode_image(Image.effect_noise((4000, 3000), 40), "JPEG", quality=90)
    for photo in [encode_image(Image.new("1", (5400, 5400)), "PNG"), *[large] * 5]:
        assert "is saved" in upload(photo)
    assert peak_megabytes() - before < 40
