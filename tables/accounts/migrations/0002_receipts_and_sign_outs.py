from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="sign_outs",
            field=models.IntegerField(db_default=0, default=0),
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("form", models.CharField(max_length=64)),
                ("content", models.CharField(max_length=64)),
                ("at", models.DateTimeField(auto_now=True, db_index=True)),
                ("location", models.TextField(default="")),
                ("notices", models.JSONField(default=list)),
                ("session", models.CharField(default="", max_length=40)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("form", "content"), name="one_receipt_a_request"),
                    models.UniqueConstraint(
                        condition=models.Q(("location", "")), fields=("form",), name="one_request_at_a_time"
                    ),
                ],
            },
        ),
    ]
