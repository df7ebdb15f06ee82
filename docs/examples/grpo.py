"""python grpo.py BASE_URL KEYS OUT [STEPS], where KEYS is an export in the format sft-keys."""

import json
import os
import sys

import torch
from datasets import load_dataset
from transformers import AutoTokenizer
from trl import GRPOConfig, GRPOTrainer
from trl.chat_template_utils import qwen2_5_chat_template

from moot.client import environment_factory

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
base_url, keys, out, steps = [*sys.argv[1:], "100"][:4]
rows = load_dataset("json", data_files=keys, split="train")

# SmolLM2's own template has no tools, and it was never taught to call one. So it borrows a template
# with the same special tokens, and is shown two calls. A model that calls tools needs neither.
tokenizer = AutoTokenizer.from_pretrained(MODEL)
tokenizer.chat_template = qwen2_5_chat_template
prompt = [{"role": "system", "content": "You are a content moderator."}]
by_answer = {row["messages"][2]["content"]: row["messages"][1] for row in rows.take(4)}
for answer, case in list(by_answer.items())[:2]:
    call = {"type": "function", "function": {"name": "decide", "arguments": json.loads(answer)}}
    prompt += [case, {"role": "assistant", "content": "", "tool_calls": [call]}]
prompt.append({"role": "user", "content": ""})  # Each reset adds the policy and the case here.

trainer = GRPOTrainer(
    model=MODEL,
    processing_class=tokenizer,
    train_dataset=rows.skip(4).select_columns(["set", "case_id"]).map(lambda _: {"prompt": prompt}),
    environment_factory=environment_factory(base_url, token=os.environ.get("MOOT_TOKEN")),
    args=GRPOConfig(
        output_dir=out,
        max_steps=int(steps),
        per_device_train_batch_size=4,
        num_generations=4,
        max_completion_length=48,
        temperature=0.7,
        learning_rate=1e-5,
        logging_steps=1,
        bf16=torch.cuda.is_available(),
        gradient_checkpointing=False,
        save_strategy="no",
    ),
)
trainer.train()
trainer.save_model()
trainer.save_state()
