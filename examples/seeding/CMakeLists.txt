kodet_add_program(example_make_event USES io HOST make_event.cpp)
kodet_add_program(example_seed_views USES seeding KERNELS seed_views.cpp)
add_test(NAME example_seed_views COMMAND example_seed_views)
