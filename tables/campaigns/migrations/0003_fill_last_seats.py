from django.db import migrations

FILL = """
INSERT INTO campaigns_lastseat (user_id, slug, seat_id)
SELECT user_id, slug, seat_id FROM campaigns_holder JOIN campaigns_campaign ON campaigns_campaign.id = campaign_id
"""


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0002_last_seats_and_old_invites")]
    operations = [migrations.RunSQL(FILL, migrations.RunSQL.noop)]
