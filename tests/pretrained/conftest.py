import pytest

from tests.corpora import FILLERS, PLANTED, TOPICS

WORDS = [*FILLERS, *PLANTED, *(word for words in TOPICS.values() for word in words)]
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *".()[]", "or", "even", "##s", *WORDS]


@pytest.fixture(scope="session")
def make_bert(tmp_path_factory):
    """Makes a folder with a tiny BERT, whose pieces point the way of their topics."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")

    def make(seed=0, kind="BertForMaskedLM"):
        torch.manual_seed(seed)
        config = transformers.BertConfig(
            vocab_size=len(PIECES),
            hidden_size=64,
            num_hidden_layers=1,
            num_attention_heads=2,
            intermediate_size=64,
        )
        model = getattr(transformers, kind)(config)
        attention = model.base_model.encoder.layer[0].attention
        with torch.no_grad():
            for words in TOPICS.values():
                rows = [PIECES.index(word) for word in words]
                model.get_input_embeddings().weight[rows] += 0.05 * torch.randn(64)
            # Each piece then takes in the mean of its passage.
            attention.self.value.weight.copy_(torch.eye(64))
            attention.output.dense.weight.copy_(2 * torch.eye(64))
        folder = tmp_path_factory.mktemp("bert")
        model.save_pretrained(folder)
        vocabulary = {piece: number for number, piece in enumerate(PIECES)}
        transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
        return folder

    return make


@pytest.fixture(scope="session")
def bert(make_bert):
    return make_bert()
