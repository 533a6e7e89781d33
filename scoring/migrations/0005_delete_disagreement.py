from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("scoring", "0004_inducedlexicon_mined_rejection")]

    operations = [migrations.DeleteModel(name="Disagreement")]
