# The front door to CMake. `make help` lists the targets.

PREFIX ?= /usr/local
DESTDIR ?=
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# The system's Python, because that is the one that sees the distribution's packages.
PYTHON ?= /usr/bin/python3
export JOBS PYTHON

ROOT = $(DESTDIR)$(PREFIX)
# Otherwise the builder's umask decides who can use an install or a package.
READABLE = umask 022 &&
WITH_PEERS = PATH="$(CURDIR)/build/peers:$$PATH"

.PHONY: all demo test test-release test-asan test-tsan interop lint format coverage fuzz bench install uninstall \
        package clean help
.NOTPARALLEL:

all: ## Build build/meshpack
	@scripts/setup.sh build
	@scripts/build.sh release

demo: ## Run init, build, import and verify, then catch a second upload's orphans
	@scripts/setup.sh build demo
	@scripts/build.sh release
	@scripts/demo.sh build/meshpack

test: test-release test-asan test-tsan ## Run the tests, plain and under the sanitizers (ARGS goes to pytest)

test-release test-asan test-tsan: test-%:
	@scripts/setup.sh build demo test
	@scripts/test.sh $* $(ARGS)

interop: ## Test against Meshery's library, OCI tools and kube-apiserver (ARGS goes to pytest)
	@scripts/setup.sh build demo test interop
	@scripts/peers.sh meshery oci kubernetes
	@$(WITH_PEERS) scripts/test.sh interop $(ARGS)

lint: ## Check format, layering and static analysis (PARTS picks some)
	@scripts/setup.sh build test lint
	@$(WITH_PEERS) scripts/lint.sh $(PARTS)

format: ## Reformat the C, Python and Go sources
	@scripts/setup.sh lint
	@$(WITH_PEERS) scripts/lint.sh reformat

coverage: ## Measure the lines of pkg/ that the tests run; fails under 90%
	@scripts/setup.sh build demo test coverage
	@scripts/test.sh coverage $(ARGS)

fuzz: ## Fuzz each parser for 10 minutes under the sanitizers (ARGS picks targets)
	@scripts/setup.sh build fuzz
	@scripts/fuzz.sh $(ARGS)

bench: ## Measure beside the peers (PARTS picks some; ARGS=--quick is a smoke run)
	@scripts/setup.sh build bench >&2
	@scripts/peers.sh meshery oci >&2
	@scripts/build.sh release >&2
	@$(WITH_PEERS) PYTHONPATH=scripts $(PYTHON) -m bench $(ARGS) $(PARTS)

install: all ## Install the program, man pages and completions under DESTDIR and PREFIX
	$(READABLE) DESTDIR="$(DESTDIR)" cmake --install build --strip --prefix "$(PREFIX)"

uninstall: ## Remove what install wrote
	rm -f "$(ROOT)/bin/meshpack" "$(ROOT)/share/man/man1/meshpack.1" "$(ROOT)/share/man/man1/"meshpack-*.1
	rm -f "$(ROOT)/share/bash-completion/completions/meshpack" "$(ROOT)/share/fish/vendor_completions.d/meshpack.fish"
	rm -f "$(ROOT)/share/zsh/site-functions/_meshpack" "$(ROOT)/share/zsh/vendor-completions/_meshpack"
	rm -rf "$(ROOT)/share/doc/meshpack" "$(ROOT)/share/meshpack"

package: all ## Write a tarball, and on Debian or Ubuntu a .deb and a self-contained archive, to build/packages
	@if command -v dpkg >/dev/null; then scripts/setup.sh package; fi
	$(READABLE) cpack --config build/CPackConfig.cmake -B build/packages
	@if command -v dpkg >/dev/null; then scripts/bundle.sh build build/packages; fi

clean: ## Remove build/
	rm -rf build

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' Makefile
