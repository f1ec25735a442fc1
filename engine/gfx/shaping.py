"""Text shaping: puts letters in the form and order in which they are seen, from the left."""

import functools
import re
import unicodedata

# In Devanagari, Bengali, Gurmukhi, Gujarati, Tamil and Malayalam, these vowels are written before their consonants.
_CONSONANT = "[\u0915-\u0939\u0958-\u095f\u0995-\u09b9\u0a15-\u0a39\u0a95-\u0ab9][\u093c\u09bc\u0a3c\u0abc]?"
_CLUSTER = f"(?:{_CONSONANT}[\u094d\u09cd\u0a4d\u0acd])*{_CONSONANT}|[\u0b95-\u0bb9\u0d15-\u0d39]"
_VOWEL_FIRST = re.compile(f"({_CLUSTER})([\u093f\u09bf\u09c7\u09c8\u0a3f\u0abf\u0bc6-\u0bc8\u0d46-\u0d48])")
_UNSEEN = re.compile("[\u200c-\u200f\ufe00-\ufe0f]")  # joiners, marks of direction and variation selectors


def is_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in text)


@functools.lru_cache(maxsize=4096)
def visual_order(text: str) -> str:
    """Accents are put on their letters, Arabic is joined, and what reads from the right is reversed."""
    text = unicodedata.normalize("NFC", text)
    if is_right_to_left(text):
        from arabic_reshaper import reshape
        from bidi import get_display

        text = "\n".join(str(get_display(reshape(line), base_dir="L")) for line in text.split("\n"))
    return _UNSEEN.sub("", text)


def vowels_first(text: str) -> str:
    """Where there is no shaping engine to do it."""
    return _VOWEL_FIRST.sub(r"\2\1", text)
