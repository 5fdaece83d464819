# Usage: cmake -DBUILD=DIR -DPYTHON=PROGRAM -DOUTPUT=DIR -P Wheel.cmake
# Packs a build as a wheel. pip lays it out as `cmake --install` does, so the
# programs run without Python. PYTHON needs the `wheel` package.

cmake_minimum_required(VERSION 3.25)

load_cache(${BUILD} READ_WITH_PREFIX "" CMAKE_PROJECT_VERSION CUDALINT_CONDA)
cmake_host_system_information(RESULT processor QUERY OS_PLATFORM)
if(CUDALINT_CONDA)
  set(platform manylinux_2_28_${processor})
else()
  set(platform linux_${processor})
endif()

set(name cuda_access_lint-${CMAKE_PROJECT_VERSION})
set(stage ${OUTPUT}/wheel-contents)
set(data ${stage}/${name}.data)
file(REMOVE_RECURSE ${stage})
foreach(component IN ITEMS linter runtime llvm)
  execute_process(COMMAND ${CMAKE_COMMAND} --install ${BUILD} --strip
                          --component ${component} --prefix ${data}/data
                  OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endforeach()
file(RENAME ${data}/data/bin ${data}/scripts)

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH root)
file(READ ${root}/README.md readme)
file(WRITE ${stage}/${name}.dist-info/METADATA "\
Metadata-Version: 2.1
Name: cuda-access-lint
Version: ${CMAKE_PROJECT_VERSION}
Summary: A linter for slow and faulty memory accesses in CUDA code
License: Apache-2.0 WITH LLVM-exception
Requires-Dist: nvidia-cuda-runtime>=13.0,<13.6
Requires-Dist: nvidia-cuda-crt>=13.0,<13.6
Requires-Dist: nvidia-cuda-cccl>=13.0,<13.6
Provides-Extra: verify
Requires-Dist: nvidia-cuda-nvcc>=13.0,<13.6; extra == \"verify\"
Requires-Dist: nvidia-cuda-cupti>=13.0,<13.6; extra == \"verify\"
Description-Content-Type: text/markdown

${readme}")
file(WRITE ${stage}/${name}.dist-info/WHEEL "\
Wheel-Version: 1.0
Root-Is-Purelib: false
Tag: py3-none-${platform}
")
execute_process(COMMAND ${PYTHON} -m wheel pack ${stage} --dest-dir ${OUTPUT}
                COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE_RECURSE ${stage})
