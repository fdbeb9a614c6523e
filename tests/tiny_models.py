"""Language models with random weights, laid out as ESM-2 and ProtT5 are published."""

import io

import torch

RESIDUES = "LAGVSERTIDPKQNFYMHWC"
WIDTH = 16


def save_tiny_esm(folder, seed=0):
    from transformers import EsmConfig, EsmForMaskedLM

    tokens = ["<cls>", "<pad>", "<eos>", "<unk>", *RESIDUES, *"XBUZO.-", "<null_1>", "<mask>"]
    config = EsmConfig(
        vocab_size=len(tokens),
        hidden_size=WIDTH,
        intermediate_size=WIDTH,
        num_hidden_layers=1,
        num_attention_heads=2,
        position_embedding_type="rotary",
        token_dropout=True,
        pad_token_id=1,
        mask_token_id=len(tokens) - 1,
        initializer_range=0.5,
    )
    torch.manual_seed(seed)
    EsmForMaskedLM(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(tokens))
    return folder


def save_tiny_t5(folder):
    import sentencepiece
    from transformers import T5Config, T5EncoderModel

    pieces = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([" ".join(RESIDUES + "XBOUZ")]),
        model_writer=pieces,
        model_type="word",
        vocab_size=28,
        pad_id=0,
        eos_id=1,
        unk_id=2,
        bos_id=-1,
        minloglevel=2,
    )
    config = T5Config(vocab_size=28, d_model=WIDTH, d_kv=8, d_ff=16, num_layers=1, num_heads=2)
    config.save_pretrained(folder)
    torch.manual_seed(0)
    torch.save(T5EncoderModel(config).state_dict(), folder / "pytorch_model.bin")
    (folder / "spiece.model").write_bytes(pieces.getvalue())
    return folder
