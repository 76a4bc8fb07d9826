// An editor that uses clangd adds this header of clang's to a file by itself.
