import pytest


@pytest.fixture(scope="session")
def entities(parse):
    """The entity, or None, of each mention in `text` that is spelt `form`."""

    def entities(text, form, **fields):
        result = parse(text, **fields)
        by_id = {entity.kb_id: entity for entity in result.entities}
        mentions = [mention for sentence in result.sentences for mention in sentence.mentions]
        return [by_id.get(mention.entity) for mention in mentions if mention.text == form]

    return entities


@pytest.fixture(scope="session")
def names(entities):
    def names(text, form, **fields):
        return [entity and entity.name for entity in entities(text, form, **fields)]

    return names


@pytest.fixture(scope="session")
def entity(parse):
    """The one entity of `text` that has `form` as its name or an alias."""

    def entity(text, form, **fields):
        (found,) = [one for one in parse(text, **fields).entities if form in (one.name, *one.aliases)]
        return found

    return entity
