def counted(number: int, noun: str) -> str:
    """`counted(1200, "review")` is “1,200 reviews”. An irregular noun gives both forms: "batch,batches"."""
    one, _, many = noun.partition(",")
    return f"{number:,} {one if number == 1 else many or one + 's'}"
