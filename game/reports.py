from game.storage.chat import report_chat_line

report_line = report_chat_line
