"""Shows the real server completing, flagging and ranking."""

from pathlib import Path

from lsp_client import Client

from lm_lsp import Assistant

client = Client()
client.initialize({"textDocument": {"diagnostic": {}}})

print("Completion")
for typed in ("The cat sat on the ", "Thank you for your pat", "She is looking forw"):
    document = client.open(typed)
    words = ", ".join(item["label"] for item in document.completions()[:5])
    ghost = "".join(f"  (ghost text: {item['insertText']})" for item in document.ghost_text())
    print(f"  {typed}|  {words}{ghost}")

print("\nDiagnostics in letter.md")
letter = client.open((Path(__file__).parent / "letter.md").read_text("utf-8"), "markdown")
for diagnostic in letter.diagnostics():
    where = diagnostic["range"]
    print(f"  line {where['start']['line'] + 1}, {letter.at(where)!r}: {diagnostic['message']}")
    for fix in letter.actions(where, only=["quickfix"])[:1]:
        print(f"      {fix['title']}")

print("\nAlternatives for 'big' in 'It is a big island'")
offset = letter.text.index("big")
for action in letter.actions(letter.range(offset, offset)):
    print(f"  {action['title']}")
client.close()

print("\nRanking, by the library")
sentences = ["I am going house", "je vais a la maison", "I am going home"]
for text, log_probability, _ in Assistant().rank(sentences):
    print(f"  {log_probability:7.2f}  {text}")
