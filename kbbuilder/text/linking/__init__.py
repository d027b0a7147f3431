"""From mentions to entities. Plain records in and out: nothing here needs spaCy."""

from kbbuilder.text.linking.duplicates import likely_duplicates
from kbbuilder.text.linking.keys import name_keys
from kbbuilder.text.linking.leads import Leads
from kbbuilder.text.linking.linker import link

__all__ = ["Leads", "likely_duplicates", "link", "name_keys"]
