console.log("tea")
