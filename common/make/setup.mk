# Getting a machine ready, and packing the project. See docs/setup.md.

.PHONY: doctor setup dist

doctor: ## say what this machine has, what it lacks, and how to get it
	@CC='$(CC)' CXX='$(CXX)' NVCC='$(NVCC)' ARCH='$(ARCH)' common/make/doctor

# For the plots, the guide, debugging, the Gradescope zip, and then the linters and the tests.
PACKAGES := gnuplot-nox pandoc chromium fonts-dejavu-core gdb zip \
    clang clang-format clang-tidy shellcheck unzip poppler-utils jq original-awk mawk gawk cmake pkg-config
AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive

setup: ## install the optional tools with apt; not the CUDA toolkit or driver
	$(AS_ROOT) apt-get update -qq
	$(AS_ROOT) apt-get install -qq -y --no-install-recommends $(PACKAGES) $(MORE_PACKAGES)

dist: ## pack the project, without your exercise work or timings, as build/gpu-reductions.tar.gz
	@common/make/dist '$(BUILD)'
