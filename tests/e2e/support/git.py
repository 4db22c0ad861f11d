"""A git repository for a test."""

from .installed import run_script


class Git:
    """Call it with git's words. The repository is in the binary's folder, on the branch main."""

    def __init__(self, meshpack):
        self.meshpack = meshpack
        meshpack.env["GIT_CONFIG_NOSYSTEM"] = "1"
        (meshpack.home / ".gitconfig").write_text("[user]\nname = test\nemail = test@example.com\n")
        self("init", "--initial-branch=main")

    def __call__(self, *words, **options):
        return run_script(self.meshpack, ["git", *words], **options)

    def commit(self):
        self("add", "--all")
        self("commit", "--allow-empty", "--message", "Change")

    def branch(self):
        """Commits all to main, and goes on in another branch."""
        self.commit()
        self("switch", "--create", "topic")
