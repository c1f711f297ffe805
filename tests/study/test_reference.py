import jsonschema
import pytest
import yaml
from lab import ROOT

from vitalfew.study import reference

STUDIES = [
    *ROOT.glob("config/*.yaml"),
    *ROOT.glob("docs/*/study.yaml"),
    *ROOT.glob("src/**/study.yaml"),
]


def test_the_schema_and_the_option_reference_are_current():
    assert reference.SCHEMA_FILE.read_text() == reference.schema()
    assert reference.REFERENCE_FILE.read_text() == reference.reference()


@pytest.mark.parametrize("file", STUDIES, ids=lambda file: str(file.relative_to(ROOT)))
def test_the_schema_takes_the_shipped_studies_and_no_unknown_key(file):
    schema, study = yaml.safe_load(reference.schema()), yaml.safe_load(file.read_text())
    jsonschema.validate(study, schema)
    study["simulator"]["bugdet"] = 1
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(study, schema)
