from harness import ROOT, CommandTest


class PythonStub(CommandTest):
    def test_has_every_flag_of_a_query(self):
        stub = "python/tallyho/_options.pyi"
        self.assertEqual(
            (ROOT / stub).read_text(),
            self.output("--generate", "python").decode(),
            f"the flags have changed: ./dev run --generate python > {stub}",
        )
