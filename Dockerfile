FROM python:3.11-slim-bookworm

COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home drugreviews \
    && install --directory --owner drugreviews --mode 700 /data

USER drugreviews
WORKDIR /data
ENV DRUGREVIEWS_HOME=/data
# The parser model and the index of medical terms, so that a container needs no internet.
RUN python -c "from scoring.language import concepts, parser; parser.ensure_model(); concepts.ensure_index()"

VOLUME /data
EXPOSE 8000
CMD ["drugreviews", "serve", "--host", "0.0.0.0"]
