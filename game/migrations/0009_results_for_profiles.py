from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("game", "0008_earlier_ratings_and_penalties")]
    operations = [
        migrations.AddField(
            model_name="result",
            name="public",
            field=models.BooleanField(default=False, help_text="As its table."),
        ),
        migrations.AddField(
            model_name="result",
            name="team_size",
            field=models.PositiveSmallIntegerField(
                default=0, help_text="0 in a game without teams."
            ),
        ),
        migrations.AddField(
            model_name="result",
            name="level",
            field=models.CharField(blank=True, help_text="A computer's, if known.", max_length=10),
        ),
    ]
