"""Wuhu Qi 五虎棋."""
