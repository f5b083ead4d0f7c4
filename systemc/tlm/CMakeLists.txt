wormfold_layer(wormfold_tlm wormfold_systemc wormfold_libsystemc)
target_include_directories(wormfold_tlm PRIVATE ../src)
