from tests.support.table_driver import TableDriver


def test_chat_has_a_length_and_a_rate_for_each_person():
    driver = TableDriver().connect(1, 2)
    assert driver.send_expecting_error(1, "chat", text="茶" * 201) == "chat_too_long"
    assert driver.send_expecting_error(1, "chat", text=" \n") == "chat_empty"
    for _ in range(5):
        driver.send(1, "chat", text="茶" * 200)
    assert driver.send_expecting_error(1, "chat", text="more") == "chat_too_fast"
    driver.send(2, "chat", text="a\x00b\u202ec")
    driver.advance_clock(10)
    driver.send(1, "chat", text="<b>more</b>")
    assert [line.text for line in driver.table.chat[-2:]] == ["a b c", "<b>more</b>"]
