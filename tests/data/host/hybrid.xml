<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
  <object type="Machine" os_index="0" cpuset="0x00550303" complete_cpuset="0x00550303" allowed_cpuset="0x00550303" nodeset="0x00000001" complete_nodeset="0x00000001" allowed_nodeset="0x00000001" gp_index="1">
    <info name="Backend" value="Synthetic"/>
    <info name="SyntheticDescription" value="pack:1 [numa(memory=17179869184)] l3:1(size=12582912) l2:3(size=2097152) core:4 pu:2"/>
    <object type="Package" os_index="0" cpuset="0x00550303" complete_cpuset="0x00550303" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="42">
      <info name="CPUModel" value="Synthetic hybrid CPU"/>
      <object type="NUMANode" os_index="0" cpuset="0x00550303" complete_cpuset="0x00550303" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="43" local_memory="17179869184">
        <page_type size="4096" count="4194304"/>
      </object>
      <object type="L3Cache" cpuset="0x00550303" complete_cpuset="0x00550303" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="41" cache_size="12582912" depth="3" cache_linesize="64" cache_associativity="0" cache_type="0">
        <object type="L2Cache" cpuset="0x00000003" complete_cpuset="0x00000003" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="14" cache_size="1310720" depth="2" cache_linesize="64" cache_associativity="0" cache_type="0">
          <object type="Core" os_index="0" cpuset="0x00000003" complete_cpuset="0x00000003" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="4">
            <object type="PU" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="2"/>
            <object type="PU" os_index="1" cpuset="0x00000002" complete_cpuset="0x00000002" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="3"/>
          </object>
        </object>
        <object type="L2Cache" cpuset="0x00000300" complete_cpuset="0x00000300" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="27" cache_size="1310720" depth="2" cache_linesize="64" cache_associativity="0" cache_type="0">
          <object type="Core" os_index="4" cpuset="0x00000300" complete_cpuset="0x00000300" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="17">
            <object type="PU" os_index="8" cpuset="0x00000100" complete_cpuset="0x00000100" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="15"/>
            <object type="PU" os_index="9" cpuset="0x00000200" complete_cpuset="0x00000200" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="16"/>
          </object>
        </object>
        <object type="L2Cache" cpuset="0x00550000" complete_cpuset="0x00550000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="40" cache_size="2097152" depth="2" cache_linesize="64" cache_associativity="0" cache_type="0">
          <object type="Core" os_index="8" cpuset="0x00010000" complete_cpuset="0x00010000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="30">
            <object type="PU" os_index="16" cpuset="0x00010000" complete_cpuset="0x00010000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="28"/>
          </object>
          <object type="Core" os_index="9" cpuset="0x00040000" complete_cpuset="0x00040000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="33">
            <object type="PU" os_index="18" cpuset="0x00040000" complete_cpuset="0x00040000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="31"/>
          </object>
          <object type="Core" os_index="10" cpuset="0x00100000" complete_cpuset="0x00100000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="36">
            <object type="PU" os_index="20" cpuset="0x00100000" complete_cpuset="0x00100000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="34"/>
          </object>
          <object type="Core" os_index="11" cpuset="0x00400000" complete_cpuset="0x00400000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="39">
            <object type="PU" os_index="22" cpuset="0x00400000" complete_cpuset="0x00400000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="37"/>
          </object>
        </object>
      </object>
    </object>
  </object>
  <cpukind cpuset="0x00550000" forced_efficiency="0">
    <info name="CoreType" value="IntelAtom"/>
    <info name="FrequencyMaxMHz" value="3300"/>
  </cpukind>
  <cpukind cpuset="0x00000300" forced_efficiency="1">
    <info name="CoreType" value="IntelCore"/>
  </cpukind>
  <cpukind cpuset="0x00000003" forced_efficiency="2">
    <info name="CoreType" value="IntelCore"/>
    <info name="FrequencyMaxMHz" value="4700"/>
  </cpukind>
</topology>
