# Build it from the top of the checkout, as docs/install.md shows. The versions of GCC, CUDA and
# Dear ImGui are those of environment.yml.
package:
  name: casebook
  version: 1.0.0

source:
  path: ../..

build:
  number: 0
  skip: not (linux and x86_64)
  script:
    # AVX2 is stated, so that the package does not depend on the machine that builds it.
    - >-
      cmake -G Ninja -S . -B build-package ${CMAKE_ARGS}
      -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCUDAToolkit_ROOT="$PREFIX"
      -DCMAKE_REQUIRE_FIND_PACKAGE_CUDAToolkit=ON
      -DBUILD_TESTING=OFF -DCASEBOOK_WERROR=OFF -DCASEBOOK_AVX2=ON
    - cmake --build build-package --parallel "${CPU_COUNT}"
    - cmake --install build-package --strip

requirements:
  build:
    - gxx_linux-64 14.*
    - sysroot_linux-64 2.34.*
    - cmake >=3.25
    - ninja
    - pkg-config
  host:
    - cuda-version 12.9.*
    - cuda-nvcc-impl
    - cuda-cudart-dev
    - cuda-cccl
    - cuda-nvtx-dev
    - cli11
    - elfutils
    - liblzma-devel
    - fmt
    - libarchive
    - libedit
    - libiconv
    - libutf8proc
    - lz4-c
    - nlohmann_json
    - openssl
    - pugixml
    - tomlplusplus
    - zstd
    - imgui 1.92.*
    - vulkan-headers
    - glfw
    - libgl-devel
    - libpng
    - zlib
    - fontconfig
    - expat
  run:
    # A check compiles the learner's file, and links it with the case's test.
    - cuda-version 12.9.*
    - cuda-nvcc
    - cuda-cudart-dev
    - cuda-cccl
    - cuda-nvtx-dev
    - cuda-sanitizer-api
    - gxx 14.*
    - binutils
    - gtest
    - make
    - font-ttf-dejavu-sans-mono
    # Unlike the other libraries, it does not ask to be installed with what links it.
    - ${{ pin_compatible("tomlplusplus", upper_bound="x.x") }}

tests:
  - package_contents:
      bin: [casebook, casebook-viewer]
      files: [lib/casebook/simulator/libcudart.so.12]
  - script:
      - casebook-viewer --help
      - XDG_CACHE_HOME="$PWD/cache" casebook doctor --on cpu --workspace work

about:
  summary: A workshop on finding the root cause of CUDA bugs
  description: >-
    Real public bugs as exercises, with evidence captured on a GPU, a viewer, and a simulator that
    checks a fix on a machine with no GPU. It comes with the nvcc that a check needs.
