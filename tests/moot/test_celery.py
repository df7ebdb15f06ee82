import sys

from tests.support.processes import own_environment, run

ASK = "import celery, django; django.setup(); print(celery.current_app.conf.broker_url)"


def test_any_process_sends_to_moots_broker_and_not_to_celerys_default(tmp_path):
    environment = own_environment(tmp_path, DJANGO_SETTINGS_MODULE="moot.settings")
    assert (
        run("-c", ASK, command=[sys.executable], env=environment).stdout == "memory://localhost/\n"
    )
