"""The rules of Na & Kyaing (2015), section 3.5."""
