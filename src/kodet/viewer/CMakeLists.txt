include(${PROJECT_SOURCE_DIR}/cmake/KodetEmbed.cmake)

kodet_add_module(viewer
  KERNELS inspection.cpp renderer.cpp viewer.cpp
  HOST camera.cpp check.cpp color_bar.cpp color_scale.cpp frame_options.cpp lettering.cpp palette.cpp
    probe_sampler.cpp scene_index.cpp tracks.cpp)

find_path(STB_INCLUDE_DIR stb_truetype.h PATH_SUFFIXES stb REQUIRED)
target_include_directories(kodet_viewer_host SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${RANDOM123_INCLUDE_DIR})

find_file(KODET_LABEL_FONT DejaVuSans.ttf REQUIRED DOC "The TrueType font that is built in for colour bars"
  PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts truetype TTF)
kodet_embed(kodet_viewer label_font ${KODET_LABEL_FONT})

if(KODET_HAS_CUDA)
  # Two ulp in a float's quotient or root cannot be seen.
  set_source_files_properties(renderer.cpp PROPERTIES COMPILE_OPTIONS "--prec-div=false;--prec-sqrt=false")
endif()
