kodet_add_sources(kodet_io HOST event_display.cpp fault_text.cpp picture_file.cpp track_file.cpp view_settings.cpp)
