kodet_add_test(viewer USES viewer HOST check_test.cpp render_test.cpp)
kodet_add_script_test(viewer_commands commands_test.py)
kodet_add_script_test(viewer_server server_test.py)
kodet_add_script_test(viewer_page page_test.py)
