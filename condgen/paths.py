"""Where the parts of the project lie."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CHECKPOINTS = ROOT / "checkpoints"
PAGES = ROOT / "pages"

# Only whoever starts the program names other folders, through these environment variables.
ENCODER_VARIABLE = "CONDGEN_ENCODER"
PHOTOS_VARIABLE = "CONDGEN_PHOTOS"
MODELS_VARIABLE = "CONDGEN_MODELS"
