"""The `up` data set: the download locations of Universal Propositions 1.0."""

from pathlib import Path

from recon_srl.corpus.datasets.download import download_file

URL = (
    "https://raw.githubusercontent.com/UniversalPropositions/UP-1.0/b955f2aa8295834fcd0256c131de641116a8443a"
)
# The directory and file name prefix of each language, relative to `URL`.
TREEBANKS = {
    "de": "UP_German/de",
    "en": "UP_English-EWT/en_ewt",
    "es": "UP_Spanish/es",
    "es_ancora": "UP_Spanish-AnCora/es_ancora",
    "fi": "UP_Finnish/fi",
    "fr": "UP_French/fr",
    "it": "UP_Italian/it",
    "pt": "UP_Portuguese-Bosque/pt_bosque",
    "zh": "UP_Chinese/zh",
}
SHA256 = {
    "de-up-dev.conllu": "395e17eca2fd781b326bbccf2b7195b245dc36e0f2b04618a3f318c0a2306b67",
    "de-up-test.conllu": "0b051c44c02dcf079c0f614c2dee30b7ac3a7d9fe4d30c60d35375d832074278",
    "de-up-train.conllu": "e6a428e321f50ab7a6632509dca82d32f10aa60cd2191a2d6e89075a1e64ea16",
    "en_ewt-up-dev.conllu": "70588297850e6ce287d220dc1c24f4511268eb7c9000b9aa93ab9d2a56224c6a",
    "en_ewt-up-test.conllu": "f511b4b39cf9525945fbb89660757b401d339d2deee805a36c3b4fc9ea2cd8b7",
    "en_ewt-up-train.conllu": "7be88e3ba470f65277582f05fa596805dd095a23477142a75db7f0f5190d5355",
    "es-up-dev.conllu": "8bcb7824c3ce2617c41abdb52003355566ac108e72e853e6521279f25805c8bd",
    "es-up-test.conllu": "3b8fabbc5acbbf20dcfb772fd90b92a5536b7e791dd5b5c21d565b1ea667070b",
    "es-up-train.conllu": "6ace9e1127be5bdcd6a8eaa09650dc173c6fbf1c6e5229f6ed8d062d5ca784ec",
    "es_ancora-up-dev.conllu": "05ff956abbd5eb61a2cc568021a476650e97a676ff695448d2caa9d6722ff0e3",
    "es_ancora-up-test.conllu": "b1fbf28caba40c703f3f7e28ef6cd808ee7c267c6d24241486a0ba119dd7c270",
    "es_ancora-up-train.conllu": "ce05250204088b73931a5c37c9e2508a85152f3b01a9c8b07ceb370659dfc8c9",
    "fi-up-dev.conllu": "b5962f8e3d872d3cef5448b1132a061b2ff3131f919bc1a83bc80ca2566ea895",
    "fi-up-test.conllu": "24593aa8482053600f238685f46d556e586f3d873ac48ab0560fa03111b33974",
    "fi-up-train.conllu": "ad4670ae8286a5945d9cb64f7567a51aec115548b028bb631f3e57623348f34a",
    "fr-up-dev.conllu": "95b525d10a82f4db78f5890d5df95cce353112c0d2a789893b41898e3d5d9ce9",
    "fr-up-test.conllu": "6bd6c4d6b899f0b4073f77851e32d60461992190db400b86a9b0460542e29dac",
    "fr-up-train.conllu": "0d9f6572cc0bd9d7b15200ee4d2e64b7769d7e4e3b5f09983c52511f33d38fe6",
    "it-up-dev.conllu": "8dbc16351bf46a967c030b39fc09bd2d92df5925b3fd6ed28a0d6fccac45f39e",
    "it-up-test.conllu": "296c82a74c3d1164d47cae0fa6628ffd140b5d0634498705b61740c2433e5188",
    "it-up-train.conllu": "f8fd9be47ae10388001a009a03e68d6c371d1b5020621392513085d17244d6fa",
    "pt_bosque-up-dev.conllu": "513dbedb9a4eec54d7a2c80b4dbcf46540c1b7d86cd330a99d4d986bf6e08946",
    "pt_bosque-up-test.conllu": "f47f7ab009f564644397e73e6103cd8e10b61709d8d58c3de54e0f9a6c78473d",
    "pt_bosque-up-train.conllu": "6b18aa89939df726906a1ba8029eb9cff4dc17dcd891e53afbadff83e952a0d8",
    "zh-up-dev.conllu": "a691939fa2efaf600b98a6fe76444ce6c623362427b894c4c314972731d61cc1",
    "zh-up-test.conllu": "ec8808981affb7308fab5333e23f0a70bcd21b26d2fb3560d7db0ea0517fa90e",
    "zh-up-train.conllu": "e1f3eab778fc57674f02241cbbbe3df4409248e6e67bc5ee5197fc7765d998ca",
}


def get_remote_path(language: str, split: str) -> Path:
    """Return the path, relative to `URL`, of the file for `language` and `split`."""
    return Path(f"{TREEBANKS[language]}-up-{split}.conllu")


def download_up(remote_path: Path, destination: Path) -> None:
    """Download `remote_path` to `destination`, and verify its checksum."""
    download_file(f"{URL}/{remote_path.as_posix()}", SHA256[remote_path.name], destination)
