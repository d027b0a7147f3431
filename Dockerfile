FROM python:3.12-slim

RUN --mount=type=bind,target=/source,rw pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --create-home --uid 1000 kbbuilder \
    && install -d -o kbbuilder -g kbbuilder /kb

USER kbbuilder
WORKDIR /home/kbbuilder
ENV KBBUILDER_KB=/kb PYTHONUNBUFFERED=1

# The spaCy pipeline goes into the image, so that a container needs no network but Neo4j's.
RUN python -c "from kbbuilder.config import Config; from kbbuilder.server import spacy_pipeline; \
config = Config(); spacy_pipeline(config.text.pipeline, config.server)"

ENTRYPOINT ["kbbuilder"]
