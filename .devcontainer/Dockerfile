# Enough to run every step and exercise in the CPU simulator. `make setup` adds the optional tools.
FROM debian:12
RUN apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends make gcc g++ gdb git ca-certificates less sudo
RUN useradd --create-home --shell /bin/bash learner && echo 'learner ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/learner
