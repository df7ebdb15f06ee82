"""python sft.py EXAMPLES OUT [STEPS], where EXAMPLES is a file such as sft_train.jsonl."""

import sys

import torch
from datasets import load_dataset
from trl import SFTConfig, SFTTrainer

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
examples, out, steps = [*sys.argv[1:], "1000"][:3]
rows = load_dataset("json", data_files=examples, split="train")

trainer = SFTTrainer(
    model=MODEL,
    # As a prompt and a completion, so that it learns the answer and not to write observations.
    train_dataset=rows.map(
        lambda row: {"prompt": row["messages"][:-1], "completion": row["messages"][-1:]},
        remove_columns=rows.column_names,
    ),
    args=SFTConfig(
        output_dir=out,
        max_steps=int(steps),
        max_length=None,  # TRL's default of 1,024 tokens would cut off the answer.
        per_device_train_batch_size=1,
        learning_rate=2e-4,
        logging_steps=1,
        model_init_kwargs={"dtype": "float32"},
        bf16=torch.cuda.is_available(),
        gradient_checkpointing=False,
        save_strategy="no",
    ),
)
trainer.train()
trainer.save_model()
trainer.save_state()
