# Everything that Casebook needs, with no root and no CUDA Toolkit on the machine.
# `./casebook setup --conda` creates it in .env/.
name: casebook
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build tools. CUDA 12.9 takes GCC 14 at most as its host compiler.
  - gxx 14.*
  - binutils
  - cmake >=3.25
  - ninja
  - pkg-config
  - xz  # The conformance tests unpack their recordings.
  # CUDA
  - cuda-version 12.9.*
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cccl
  - cuda-nvtx-dev
  - cuda-sanitizer-api
  # Libraries
  - cli11
  - elfutils
  - liblzma-devel  # libdw.pc requires it.
  - fmt
  - gmock
  - gtest
  - libarchive
  - libedit
  - libutf8proc
  - lz4-c
  - nlohmann_json
  - openssl
  - pugixml
  - tomlplusplus
  - zstd
  # The viewer
  - imgui 1.92.*
  - vulkan-headers  # ImGui's CMake config looks for every back end that it was built with.
  - glfw
  - libgl-devel
  - libpng
  - zlib
  - fontconfig
  - expat
  - font-ttf-dejavu-sans-mono
