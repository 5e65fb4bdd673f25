# The grader, for machines that cannot confine student code themselves: see docs/docker.md.
FROM python:3.13-slim-bookworm
RUN apt-get update \
    && apt-get install -y --no-install-recommends libseccomp2 octave \
    && rm -rf /var/lib/apt/lists/*

# Any packages that an assignment allows beside NumPy and SciPy, such as "pandas torch".
ARG PACKAGES=""
COPY . /tmp/mlgrader
RUN python3 -m venv /opt/mlgrader \
    && /opt/mlgrader/bin/pip install --no-cache-dir --constraint /tmp/mlgrader/constraints.txt \
        /tmp/mlgrader $PACKAGES \
    && rm -rf /tmp/mlgrader

WORKDIR /root/course
ENTRYPOINT ["/opt/mlgrader/bin/python", "-P", "-m", "grader.cli.container"]
