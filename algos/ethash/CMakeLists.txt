warpminer_family(ethash
  ALGORITHMS etchash ethash evrprogpow firopow kawpow meowpow meraki progpowz
  SOURCES coin.cpp epochs.cpp ethash.cpp plugins.cpp progpow.cpp
  CUDA ethash_kernel.cu pipeline.cpp progpow_pipeline.cpp splice.cpp
  USES warpminer_dag)
if(WARPMINER_CUDA)
  warpminer_embed_ptx(ethash progpow_skeleton.cu warpminer::progpow skeleton_ptx)
endif()
