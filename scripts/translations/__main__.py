"""Update the catalogue from the source, and list the texts that have no translation.

    uv run python -m scripts.translations > todo.txt
    uv run python -m scripts.translations --fill todo.txt

Each line of the list is an ID and an English text. Replace the text with its translation, or with = to keep it.
"""

import argparse
import hashlib
import sys
from pathlib import Path

from scripts.translations.catalogue import collect_keys, has_same_placeholders, write_catalogue
from ui.core.language.catalogue import ENGLISH, LANGUAGE_NAMES, get_catalogue_path, read_catalogue


def compute_id(key):
    return hashlib.sha256("\0".join(key).encode()).hexdigest()[:8]


def fill_translations(translations, lines):
    """Update `translations` from the lines of a list, and return an error for each line that is rejected."""
    keys_by_id, errors = {compute_id(key): key for key in translations}, []
    for line in lines:
        key_id, _, text = line.strip().partition(" ")
        if not key_id or key_id.startswith("#"):
            continue
        if key_id not in keys_by_id:
            errors.append(f"No text in the source has the ID {key_id}: {line}")
            continue
        key, text = keys_by_id[key_id], text.strip().replace("\\n", "\n")
        if text == key.source.strip():
            continue  # not translated yet
        text = key.source if text == "=" else text
        if has_same_placeholders(key.source, text):
            translations[key] = text
        else:
            errors.append(f"The placeholders differ from those of {key.source!r}: {line}")
    return errors


def format_missing(translations):
    """Yield the lines of the list."""
    for key in (key for key, text in translations.items() if not text):
        if key.disambiguation:
            yield f"# ({key.disambiguation})"
        yield f"{compute_id(key)} " + key.source.replace("\n", "\\n")


def main():
    languages = [code for code in LANGUAGE_NAMES if code != ENGLISH]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--fill", type=Path, metavar="FILE", help="a list with translations in it")
    parser.add_argument("--language", choices=languages, required=len(languages) > 1, default=languages[0])
    options = parser.parse_args()
    path = get_catalogue_path(options.language)
    previous = read_catalogue(path) if path.exists() else {}
    translations = {key: previous.get(key, "") for key in collect_keys()}
    errors = fill_translations(translations, options.fill.read_text("utf-8-sig").splitlines()) if options.fill else []
    write_catalogue(options.language, translations)
    sys.stdout.reconfigure(encoding="utf-8")
    for line in format_missing(translations):
        print(line)
    missing_count = list(translations.values()).count("")
    summary = f"{path.name}: {missing_count} of {len(translations)} messages are not translated."
    print(*errors, summary, sep="\n", file=sys.stderr)
    sys.exit(bool(errors or missing_count))


if __name__ == "__main__":
    main()
