"""Bytes to text, in the encodings that editors and spreadsheets save."""

import codecs
import re

from fd_advisor.platform.table_files.limits import UnreadableFile

ZIP_SIGNATURE = b"PK\x03\x04"
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"

# UTF-32's little-endian mark starts with UTF-16's, so it comes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF89a": "an image",
    ZIP_SIGNATURE: "a ZIP archive or an Office document",
    OLD_OFFICE_SIGNATURE: "an older or password-protected Office document",
    b"\x1f\x8b": "a gzip archive",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")
# Accented letters, Indian scripts, dashes and ₹, all of which Windows-1252 would garble.
_COMMON_UTF8 = re.compile(rb"(?:[\xc2\xc3]|\xe0[\xa4-\xb5]|\xe2[\x80-\x89])[\x80-\xbf]")
_DOS_END_OF_FILE = "\x1a"


class NotText(UnreadableFile):
    """The file is binary, or in an encoding that is not read."""


def decode_text(content: bytes) -> str:
    """The text of UTF-8, UTF-16 or Windows-1252 bytes. Line ends come back as `\\n`."""
    for signature, kind in _SIGNATURES.items():
        if content.startswith(signature):
            raise NotText(f"The file is {kind}, not text.")
    for encoding in _likely_encodings(content):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError as error:
            if encoding == "utf-8" and b"\0" not in content and _COMMON_UTF8.search(content):
                line = content.count(b"\n", 0, error.start) + 1
                raise NotText(f"Line {line} is not UTF-8, unlike the rest of the file.") from None
            continue
        text = text.lstrip("\ufeff").rstrip(_DOS_END_OF_FILE)
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        if not (control := _CONTROL.search(text)):
            return text
        if encoding.startswith("utf"):
            line = text.count("\n", 0, control.start()) + 1
            raise NotText(
                f"Line {line} holds the control character U+{ord(control[0]):04X}, which is not "
                "text."
            )
    raise NotText("The file is not text in UTF-8, UTF-16 or Windows-1252.")


def _likely_encodings(content: bytes) -> tuple[str, ...]:
    # charset-normalizer takes some valid UTF-8 with a ₹ in it for Windows-1252, and garbles it.
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return (encoding,)
    # Without a mark, UTF-16 shows as a zero byte beside each Latin letter.
    head = content[:4096]
    if head[1::2].count(0) > len(head) / 4:
        return ("utf-16-le",)
    if head[0::2].count(0) > len(head) / 4:
        return ("utf-16-be",)
    return ("utf-8", "cp1252")
