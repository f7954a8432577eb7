from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0008_site_profile")]

    operations = [
        migrations.AddField(
            model_name="user",
            name="automatic_moves",
            field=models.BooleanField(default=True, editable=False),
        ),
    ]
