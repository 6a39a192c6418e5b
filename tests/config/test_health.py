import os

import httpx

from tests.support.processes import wait_until


def health(server):
    response = httpx.get(f"{server.url}/healthz", headers={"Host": "10.0.0.7"}, timeout=60)
    return response.status_code, response.json()


def test_a_probe_may_use_any_host(server):
    redis = {"redis": "ok"} if os.environ.get("REDIS_URL") else {}
    assert health(server) == (200, {"database": "ok"} | redis)


def test_it_follows_redis_down_and_up(start_on_postgres, redis):
    server = start_on_postgres()
    redis.kill()
    assert health(server) == (503, {"database": "ok", "redis": "down"})
    redis.start()
    assert health(server) == (200, {"database": "ok", "redis": "ok"})


def test_it_follows_postgres_down_and_up_and_pages_say_why(start_on_postgres, postgres, sit):
    server = start_on_postgres()
    gm = sit(server)
    postgres.stop()
    assert health(server) == (503, {"database": "down", "redis": "ok"})
    page = gm.get(gm.path)
    assert page.status_code == 503 and "The database is not answering" in page.text
    postgres.start()
    wait_until(server.ready)
    gm.reload().say("back again")


def test_the_first_page_after_a_postgres_restart_loads(start_on_postgres, postgres, sit):
    gm = sit(start_on_postgres())
    postgres.restart()
    assert gm.get(gm.path).status_code == 200
