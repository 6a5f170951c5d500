# Linked as a user's program would be: with the shared LLVM, and the system's allocator.
ask_llvm_config(LLVM_SHARED --link-shared --libfiles)
add_executable(hone-library-bench EXCLUDE_FROM_ALL library.cpp)
target_include_directories(hone-library-bench PRIVATE ../include)
target_include_directories(hone-library-bench SYSTEM PRIVATE ${LLVM_INCLUDE})
target_link_libraries(hone-library-bench PRIVATE $<TARGET_FILE:hone-bridge> $<TARGET_FILE:hone-core> ${LLVM_SHARED}
                                                 Threads::Threads)
add_dependencies(hone-library-bench hone-bridge)
