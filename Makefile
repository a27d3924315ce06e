# Needs git, make and Python 3.10 or later. Everything else is installed under CACHE.
PYTHON ?= python3
CACHE ?= $(HOME)/.cache/pavetrace
DATA ?= $(abspath ../shared/data)

QGIS := $(CACHE)/qgis-3.44
LEAFLET := $(CACHE)/leaflet-1.9.4
BARE := $(CACHE)/bare-3.40 $(CACHE)/bare-3.44
# The checkout is imported as `pavetrace` through a link, whatever its folder is called. Commands
# run beside the link, since from the root our `processing` would shadow QGIS's.
LINK := $(CACHE)/checkouts/$(firstword $(shell pwd | cksum))
LIBRARIES := $(QGIS)/.libraries-$(firstword $(shell cat requirements.txt tools/requirements-dev.txt | cksum))
RUN := cd "$(LINK)" && PATH="$(QGIS)/bin:$$PATH" QGIS_PREFIX_PATH="$(QGIS)" \
	PYTHONPATH="$(LINK):$(QGIS)/share/qgis/python:$(QGIS)/share/qgis/python/plugins" \
	PROJ_DATA="$(QGIS)/share/proj" GDAL_DATA="$(QGIS)/share/gdal" \
	QT_QPA_PLATFORM=offscreen PAVETRACE_DATA="$(DATA)" PAVETRACE_LEAFLET="$(LEAFLET)/package"
TOOL := $(RUN) python -m pavetrace.tools
# Keeping freed memory, rather than asking the kernel for it again, speeds training up.
TRAINER := cd "$(LINK)" && OMP_NUM_THREADS=1 MALLOC_ARENA_MAX=1 MALLOC_TRIM_THRESHOLD_=4000000000 \
	MALLOC_MMAP_THRESHOLD_=4000000000 "$(CACHE)/training/bin/python" -m pavetrace.tools.network
OUT := $(CURDIR)/build
TRAIN := $(TRAINER).train "$(DATA)" "$(OUT)/network"

.PHONY: demo test package env link bench accuracy methods train-published train-network \
	train-left-out fine-tune translations screenshots

demo: env
	@$(TOOL).demo "$(OUT)/demo"

test: env $(BARE:=/.made) $(if $(shell command -v npm),$(LEAFLET)/.made)
	"$(QGIS)/bin/ruff" check .
	"$(QGIS)/bin/ruff" format --check .
	@$(RUN) mypy --config-file pavetrace/pyproject.toml -p pavetrace
	@$(RUN) pytest "$(CURDIR)/tests" $(ARGS)

package: env
	@$(TOOL).package "$(CURDIR)/dist"

bench: env $(CACHE)/ffmpeg/.made
	@$(TOOL).bench "$(OUT)/bench" "$(CACHE)/ffmpeg/bin/ffmpeg" $(ARGS)

accuracy: env
	@$(TOOL).accuracy "$(DATA)" "$(OUT)/accuracy" $(ARGS)

methods: env
	@$(TOOL).accuracy "$(DATA)" "$(OUT)/accuracy" methods

train-published: env
	@$(TOOL).train_published "$(DATA)"

# The large network learns from the public labels, adds to them, and learns on. Then the quick
# one goes on from the bundled weights, with the added labels too.
train-network: link $(OUT)/network/road/.made
	$(TRAIN) "$(CURDIR)/models/large.npz" --steps 5000 --pause-at 2800
	test -d "$(OUT)/network/lessons" || ($(TRAINER).teach "$(DATA)" "$(OUT)/network")
	$(TRAIN) "$(CURDIR)/models/large.npz" --steps 5000
	$(TRAIN) "$(CURDIR)/models/network.onnx" --steps 5800 --rate 1e-3 \
		--start "$(CURDIR)/models/network.onnx"

# For the `learning` section of the accuracy figures. It must not see the lessons.
train-left-out: link $(OUT)/network/road/.made
	mkdir -p "$(OUT)/left-out" "$(OUT)/accuracy/learning"
	ln -sfn "$(OUT)/network/road" "$(OUT)/left-out/road"
	$(TRAINER).leave_out "$(DATA)" "$(OUT)/left-out" "$(OUT)/accuracy/learning/left_out.npz"

fine-tune: link $(CACHE)/training/.made
	$(TRAINER).fine_tune "$(abspath $(IMAGES))" "$(OUT)/fine-tune" $(ARGS)

translations: env
	@$(TOOL).translations
	"$(QGIS)/bin/lrelease" i18n/*.ts

screenshots: demo
	@$(TOOL).screenshots "$(OUT)/demo" "$(CURDIR)/docs/images"

env: link $(LIBRARIES)

link:
	@mkdir -p "$(LINK)" && ln -sfn "$(CURDIR)" "$(LINK)/pavetrace"

$(CACHE)/rattler/.made:
	$(PYTHON) -m venv "$(@D)"
	"$(@D)/bin/pip" install --quiet py-rattler
	touch "$@"

$(QGIS)/.made $(CACHE)/bare-3.44/.made: SPECS = "qgis 3.44.*" "python 3.11.*" "numpy 2.*"
$(CACHE)/bare-3.40/.made: SPECS = "qgis 3.40.*" "python 3.11.*" "numpy 1.26.*"
$(CACHE)/ffmpeg/.made: SPECS = ffmpeg
$(QGIS)/.made $(BARE:=/.made) $(CACHE)/ffmpeg/.made: | $(CACHE)/rattler/.made
	"$(CACHE)/rattler/bin/python" tools/make_env.py "$(@D)" $(SPECS)
	touch "$@"

$(LIBRARIES): $(QGIS)/.made
	"$(QGIS)/bin/python" -m pip install --quiet -r requirements.txt -r tools/requirements-dev.txt
	touch "$@"

# The web map's test serves it to Chromium, and skips without either.
$(LEAFLET)/.made:
	mkdir -p "$(@D)" && cd "$(@D)" && tar -xzf "$$(npm pack --silent leaflet@1.9.4)"
	touch "$@"

$(CACHE)/training/.made:
	$(PYTHON) -m venv "$(@D)"
	"$(@D)/bin/pip" install --quiet -r requirements.txt -r tools/requirements-training.txt
	touch "$@"

$(OUT)/network/road/.made: | link $(CACHE)/training/.made
	$(TRAINER).label_road "$(DATA)" "$(OUT)/network"
	touch "$@"
